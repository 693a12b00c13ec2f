"""What Discord's errors mean for a request: try again, or give it up."""

import logging

import discord

log = logging.getLogger(__name__)

AUTOMOD_BLOCKED = {200000, 200001, 240000}
TOKEN_GONE = {10015, 50027}
MESSAGE_GONE, THREAD_ARCHIVED = 10008, 50083


def is_passing(error: discord.HTTPException) -> bool:
    """Whether the same request may work later."""
    return error.status >= 500 or error.status == 429 or (error.status == 401 and error.code not in TOKEN_GONE)


def lasting_code(error: discord.HTTPException, subject: str) -> int:
    """Log a refusal and give its code. One that may pass is raised again, for the timer to retry."""
    if is_passing(error):
        raise error
    log.warning("Discord refused a request for %s: status %d, code %d", subject, error.status, error.code)
    return error.code
