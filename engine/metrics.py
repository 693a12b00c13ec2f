"""What Prometheus is told. `engine.monitor` serves it."""

from prometheus_client import Counter, Gauge, Histogram

_BUCKETS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300)

JOB_SECONDS = Histogram("sixteen_job_seconds", "A worker's time for one job", ["kind"], buckets=_BUCKETS)
ORDER_SECONDS = Histogram("sixteen_order_seconds", "From order to delivery", ["handler"], buckets=_BUCKETS)
OUTCOMES = Counter("sixteen_outcomes", "Orders delivered, by `done` or the refusal's code", ["handler", "outcome"])
QUEUE_DEPTH = Gauge("sixteen_queue_depth", "Jobs waiting or running", ["lane"])
WORKERS = Gauge("sixteen_workers", "Live workers", ["lane"])
