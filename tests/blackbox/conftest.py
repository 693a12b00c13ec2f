import pytest

from tests.deployment import deploy


@pytest.fixture
async def site(tmp_path):
    async with deploy(tmp_path) as deployment:
        yield deployment
        for process in deployment.processes:
            print(process.log)  # pytest shows this when the test has failed
