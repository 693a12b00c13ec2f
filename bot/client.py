"""The Discord client, holding what the features share."""

from collections.abc import Iterable

import discord
import yarl
from discord import app_commands
from discord.ext import commands
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.bans import Bans
from bot.dispatcher import Dispatcher
from bot.feature import Feature
from bot.forms import Forms
from bot.orders import Orders
from bot.rules import Rulebook
from bot.store.database import Store
from bot.tree import Tree
from engine.queue import Queue
from engine.settings import Settings
from models.styles import Styles

POSTING_PERMISSIONS = ("view_channel", "send_messages", "read_message_history")
_OTHER_PERMISSIONS = ("embed_links", "attach_files", "create_public_threads", "send_messages_in_threads")
PERMISSIONS = discord.Permissions(**dict.fromkeys((*POSTING_PERMISSIONS, *_OTHER_PERMISSIONS), True))


def point_at_discord(settings: Settings) -> None:
    """Apply `DISCORD_API_URL` and `DISCORD_GATEWAY_URL`. discord.py has no public way to, so its version is pinned."""
    if settings.discord_api_url:
        Route.BASE = settings.discord_api_url.rstrip("/")
    if settings.discord_gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.discord_gateway_url)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


class Sixteen(commands.AutoShardedBot):
    def __init__(self, settings: Settings, store: Store, queue: Queue, features: Iterable[type[Feature]]) -> None:
        point_at_discord(settings)
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            # Asking Discord for a shard count would also replace the gateway's address.
            shard_count=settings.shard_count or (1 if settings.discord_gateway_url else None),
            shard_ids=settings.shard_ids,  # type: ignore[arg-type]  # None is discord.py's own default
        )
        self.store = store
        self.styles = Styles(settings.data_dir)
        self.dispatcher = Dispatcher(store, settings.lease)
        self.orders = Orders(store, queue, self.dispatcher, settings)
        self.rulebook = Rulebook(store)
        self.bans = Bans()
        self.forms = Forms()
        self.add_listener(self.forms.receive, "on_interaction")
        self.features = [feature(self) for feature in features]

    async def setup_hook(self) -> None:
        await self.rulebook.load()
        await self.bans.load(self.store)
        for feature in self.features:
            await self.add_cog(feature)
        assert isinstance(self.tree, Tree)
        await self.tree.publish()
