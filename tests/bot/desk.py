"""A queue whose jobs wait until a test says what comes of them."""

from engine.jobs import BracketJob, Drawn, Picture, Scored, Verse, VerseJob
from engine.queue import QueueUnavailable
from engine.scorecard import Scorecard

CARD = Picture(png=b"\x89PNG\xff", alt="A card")


def placeholder_verse(job):
    """Numbered lines that show which request they were written for."""
    request = job.request
    lines = [f"{request.theme} in {request.language} line {bar} seed {request.seed}" for bar in range(request.bars)]
    return Verse(lines=lines, card=CARD if job.card else None)


def score_by_length(job):
    """Ten points a line, so that a test can choose whom the judge prefers. A line that says "hit" is from a song."""
    lifted = [number for number, line in enumerate(job.lines, 1) if "hit" in line.split()]
    marks = {"scheme": "", "syllables": [], "lines": [], "rhyming_letters": "", "longest_rhyme": 0, "rhyme_classes": {}}
    judged = {"score": 10 * len(job.lines), "parts": {"flow": 50}, "weakest": "flow", "lifted": lifted, "padding": []}
    return Scored(scorecard=Scorecard(language="en", **marks, **judged), card=CARD)


class Desk:
    def __init__(self):
        self.waiting = {}
        self.done = []
        self.workers = 1
        self.reachable = True
        self.answers = {VerseJob: placeholder_verse, BracketJob: lambda job: Drawn(picture=CARD)}

    async def submit(self, job_id, job, patience):
        if not self.reachable:
            raise QueueUnavailable("unplugged")
        self.waiting.setdefault(job_id, job)

    async def count_workers(self, lane):
        return self.workers

    async def work(self, bot, outcome=None):
        """Finish the jobs that are waiting, with `outcome` or with the answer for each job's type."""
        jobs, self.waiting = self.waiting, {}
        for job_id, job in jobs.items():
            self.done.append(job)
            await bot.orders.deliver(job_id, outcome or self.answers[type(job)](job))

    async def catch_up(self, bot):
        """Fire timers and finish jobs until neither is left."""
        await bot.dispatcher.fire_due()
        while self.waiting:
            await self.work(bot)
            await bot.dispatcher.fire_due()
