"""The shipped models, through real processes."""

import re

import aiohttp

from models.language import is_han
from tests.deployment import free_port
from tests.standin import APP_ID, TOKEN, buttons_of


async def rap_in_each_language(discord):
    asked = [await discord.slash("rap", {"theme": theme}) for theme in ("coffee", "咖啡")]
    english, mandarin = [(await discord.answered(sent, timeout=120)).text.splitlines()[1:] for sent in asked]
    assert len(english) == len(mandarin) == 8
    assert not is_han("".join(english)) and all(map(is_han, mandarin))
    assert "coffee" in " ".join(english).lower() and "咖啡" in "".join(mandarin)
    return asked, english + mandarin


async def test_bot_and_worker_on_redis(site):
    discord, port = site.discord, free_port()
    await site.redis()
    worker = await site.sixteen("worker", SIXTEEN_LOG_LEVEL="debug")
    bot = await site.sixteen("bot", SIXTEEN_LOG_LEVEL="debug", SIXTEEN_MONITOR_PORT=str(port))

    (verse, _), lines = await rap_in_each_language(discord)
    again = await discord.answered(await discord.click(verse.original, buttons_of(verse.original)[0]["custom_id"]))
    score = await discord.answered(await discord.message_command("Score these bars", verse.original))
    rhymes = await discord.answered(await discord.slash("rhymes", {"phrase": "夢想"}, locale="zh-TW"))

    assert again.text != verse.text and len(again.text.splitlines()) == 9
    assert re.match(r"\*\*Score: \d+ / 100", score.text) and f"`A` {lines[0]}" in score.text
    assert "2 個音節" in rhymes.text
    cards = [card for call in await discord.wait_for("PATCH", "/webhooks/*", count=5) for card in call.files.values()]
    assert len(cards) == 4 and all(card.startswith(b"\x89PNG") for card in cards)

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", raise_for_status=True) as monitor:
        assert await (await monitor.get("/health")).text() == "ok"
        metrics = await (await monitor.get("/metrics")).text()
    assert 'sixteen_outcomes_total{handler="rap",outcome="done"} 3.0' in metrics

    assert (await worker.stop(), await bot.stop()) == (0, 0)
    for secret in (TOKEN, verse.token, "coffee", *lines):
        assert secret not in bot.log + worker.log
    assert "Traceback" not in bot.log + worker.log and not discord.unhandled


async def test_serve_needs_no_redis(site):
    serve = await site.sixteen("serve")

    await rap_in_each_language(site.discord)

    assert await serve.stop() == 0
    assert f"client_id={APP_ID}" in serve.log


async def test_serve_without_a_token_shows_a_verse_and_the_steps(site):
    serve = await site.sixteen("serve", DISCORD_TOKEN="")

    assert await serve.handle.wait() == 0
    verse, steps = serve.log.split("\n\n", 1)
    assert len(verse.splitlines()) == 8 and "Reset Token" in steps and not site.discord.calls
