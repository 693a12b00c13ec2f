"""A worker: each lane's jobs on a thread of its own, so that a look-up never waits for a verse."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import torch

from engine import tasks
from engine.jobs import Job, Lane, Outcome, Verse, VerseJob
from engine.monitor import JOB_SECONDS
from engine.queue import Queue
from engine.settings import Settings
from models.language import LanguageCode

log = logging.getLogger(__name__)


async def run_worker(settings: Settings, queue: Queue, *, warm_up: bool = True) -> None:
    """Load the models, then work until cancelled. Jobs in hand are finished first."""
    torch.set_num_threads(settings.threads)
    if warm_up:
        for language in get_args(LanguageCode):
            await asyncio.to_thread(tasks.try_each_job, language)
        log.info("The worker is ready")
    run = asyncio.get_running_loop().run_in_executor
    with ThreadPoolExecutor(1, "verses") as verses, ThreadPoolExecutor(1, "short") as short:

        async def perform(job: Job) -> Outcome:
            with JOB_SECONDS.labels(job.kind).time():
                outcome = await run(verses if job.lane == "verses" else short, tasks.perform, job)
                if isinstance(job, VerseJob) and job.card and isinstance(outcome, Verse):
                    # Fonts are not safe to share between threads, so every card is drawn on the short lane's.
                    return Verse(lines=outcome.lines, card=await run(short, tasks.draw, outcome.lines, job.title))
                return outcome

        async with asyncio.TaskGroup() as lanes:
            for lane in get_args(Lane):
                lanes.create_task(queue.work(lane, perform))
