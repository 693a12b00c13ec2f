"""Where the operator's data is. It is the one setting that the models need, so `engine.settings` builds on it."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import AfterValidator, Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class DataFolder(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SIXTEEN_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: user_data_path("sixteen", appauthor=False)
    )
