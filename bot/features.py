"""The features that the bot runs."""

from bot.battle.commands import Battles
from bot.battle.standings import Standings
from bot.daily.commands import Daily
from bot.feature import Feature
from bot.help import Help
from bot.league.seasons import Seasons
from bot.league.tournaments import Tournaments
from bot.league.voting import Voting
from bot.league.weekly import Weekly
from bot.moderation.commands import Moderation
from bot.moderation.log import ModLog
from bot.moderation.reports import Reports
from bot.privacy import Privacy
from bot.rap import Rap
from bot.rhymes import Rhymes
from bot.score import Score
from bot.settings import ServerSettings

FEATURES: tuple[type[Feature], ...] = (
    Rap,
    Score,
    Rhymes,
    Battles,
    Standings,
    Tournaments,
    Weekly,
    Seasons,
    Voting,
    Moderation,
    ModLog,
    Reports,
    Daily,
    ServerSettings,
    Privacy,
    Help,
)
