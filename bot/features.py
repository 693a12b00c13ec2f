"""The features that the bot runs."""

from bot.battle.commands import Battles
from bot.battle.standings import Standings
from bot.daily.commands import Daily
from bot.feature import Feature
from bot.help import Help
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
    Daily,
    ServerSettings,
    Privacy,
    Help,
)
