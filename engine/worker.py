"""A worker: each lane's jobs on a thread of its own, so that a look-up never waits for a verse."""

import asyncio
import gc
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import torch

from engine import tasks
from engine.heap import Heap
from engine.jobs import Job, Lane, Outcome, Verse, VerseJob
from engine.metrics import JOB_SECONDS
from engine.queue import Queue
from engine.settings import Settings
from models.language import LanguageCode

log = logging.getLogger(__name__)


async def run_worker(settings: Settings, queue: Queue, *, warm_up: bool = True) -> None:
    """Load the models, then work until cancelled. Jobs in hand are finished first."""
    torch.set_num_threads(settings.threads)
    run, heap = asyncio.get_running_loop().run_in_executor, Heap()
    with ThreadPoolExecutor(1, "verses") as verses, ThreadPoolExecutor(1, "short") as short:
        if warm_up:
            # Mandarin first, so that English fills the gaps which loading its dictionaries leaves.
            for language in reversed(get_args(LanguageCode)):
                await run(verses, tasks.try_each_job, language)
            # In `sixteen serve`, a collection that walked the dictionaries would hold up the bot too.
            gc.freeze()
            heap.trim_if_grown()
            log.info("The worker is ready")

        async def perform(job: Job) -> Outcome | Job:
            with JOB_SECONDS.labels(job.kind).time():
                outcome = await run(verses if job.lane == "verses" else short, tasks.perform, job)
                if job.lane == "verses":  # a short job may end while a verse still has its memory in use
                    await run(verses, heap.trim_if_grown)
                if isinstance(job, VerseJob) and isinstance(outcome, Verse):
                    if job.best_of > 1:
                        return job.next_round(outcome.lines)
                    if job.card:
                        return Verse(lines=outcome.lines, card=await run(short, tasks.draw, outcome.lines, job.title))
                return outcome

        async with asyncio.TaskGroup() as lanes:
            for lane in get_args(Lane):
                lanes.create_task(queue.work(lane, perform))
