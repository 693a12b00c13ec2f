"""The SQL store. A feature declares its tables on `Table` and adds a migration under `migrations/versions`."""
