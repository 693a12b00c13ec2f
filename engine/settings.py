"""The operator's settings, from the environment or a `.env` file."""

from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, SecretStr, ValidationError, model_validator

from models.data_folder import DataFolder


class SetupError(Exception):
    """Something that the operator must put right, in one plain sentence."""


class Settings(DataFolder):
    discord_token: SecretStr | None = Field(None, validation_alias="DISCORD_TOKEN")
    discord_api_url: str | None = Field(None, validation_alias="DISCORD_API_URL")
    discord_gateway_url: str | None = Field(None, validation_alias="DISCORD_GATEWAY_URL")
    redis_url: SecretStr | None = Field(None, validation_alias="REDIS_URL")
    database_url: SecretStr | None = Field(None, validation_alias="DATABASE_URL")
    genius_token: SecretStr | None = Field(None, validation_alias="GENIUS_ACCESS_TOKEN")
    genius_url: str | None = Field(None, validation_alias="GENIUS_URL")

    lease_seconds: float = Field(15, gt=0)
    # Discord's reply tokens die after 15 minutes, and the apology needs one too.
    job_timeout_seconds: float = Field(300, gt=0, le=840)
    queue_limit: int = Field(200, gt=0)
    server_queue_limit: int = Field(25, gt=0)
    threads: int = Field(1, gt=0)

    shard_count: int | None = Field(None, gt=0)
    shard_ids: list[int] | None = None

    monitor_host: str = "127.0.0.1"
    monitor_port: int | None = Field(None, gt=0, lt=2**16)
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"

    @property
    def lease(self) -> timedelta:
        """How long a silent process keeps its work before another takes it over."""
        return timedelta(seconds=self.lease_seconds)

    def token(self) -> str:
        if self.discord_token is None:
            raise SetupError("DISCORD_TOKEN is not set: put it in .env or the environment (see docs/discord-setup.md).")
        return self.discord_token.get_secret_value()

    @model_validator(mode="after")
    def _check_shards(self) -> Self:
        if self.shard_ids is not None and not all(0 <= shard < (self.shard_count or 0) for shard in self.shard_ids):
            raise SetupError("SIXTEEN_SHARD_IDS needs a SIXTEEN_SHARD_COUNT that is greater than each of them.")
        return self


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise SetupError(f"SIXTEEN_{str(first['loc'][0]).upper()} is not usable: {first['msg']}.") from None
    except UnicodeDecodeError:
        raise SetupError("The .env file is not UTF-8 text: save it as UTF-8.") from None
    except ValueError as error:
        raise SetupError(f"A setting is not usable: {error}.") from None
