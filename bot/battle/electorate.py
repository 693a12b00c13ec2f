"""Who may vote on a server."""

from datetime import timedelta

import discord
from discord.utils import format_dt, utcnow
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.battle.ledger import Bout
from bot.errors import Objection
from bot.store.table import Table

DEFAULT_ACCOUNT_DAYS = 7


class Electorate(Table):
    __tablename__ = "electorates"

    guild_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    role_id: Mapped[int | None]
    account_days: Mapped[int]
    member_days: Mapped[int]
    latecomers: Mapped[bool]
    """Whether members who joined after a battle began may vote in it."""
    judges_role_id: Mapped[int | None]


async def read_electorate(session: AsyncSession, guild_id: int | None) -> Electorate:
    stored = await session.get(Electorate, guild_id)
    return stored or Electorate(guild_id=guild_id, account_days=DEFAULT_ACCOUNT_DAYS, member_days=0, latecomers=False)


async def check_voter(session: AsyncSession, voter: discord.User | discord.Member, bout: Bout) -> None:
    """Object with the reason why this member may not vote. A judge needs only the judges' role."""
    assert isinstance(voter, discord.Member)
    if judges := bout.battle.terms.judges:
        if not voter.get_role(judges):
            raise Objection("voting.refused.not_judge", role=judges)
        return
    rules, now, began_at = await read_electorate(session, bout.row.guild_id), utcnow(), bout.row.began_at
    if rules.role_id and not voter.get_role(rules.role_id):
        raise Objection("voting.refused.no_role", role=rules.role_id)
    if (of_age := voter.created_at + timedelta(days=rules.account_days)) > now:
        raise Objection("voting.refused.young_account", days=rules.account_days, when=format_dt(of_age, "R"))
    # Discord gives no date for a guest, who has not joined.
    joined_at = voter.joined_at or now
    if rules.member_days and (settled := joined_at + timedelta(days=rules.member_days)) > now:
        raise Objection("voting.refused.new_member", days=rules.member_days, when=format_dt(settled, "R"))
    if not rules.latecomers and began_at and joined_at > began_at:
        raise Objection("voting.refused.latecomer")
