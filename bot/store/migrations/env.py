from alembic import context

from bot.store.table import Table

# The metadata gives constraints their names.
context.configure(context.config.attributes["connection"], target_metadata=Table.metadata, transactional_ddl=True)
context.run_migrations()
