"""Language: phonetics, rhyme, the trained models and their packs."""
