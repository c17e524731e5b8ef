"""The whole site in one archive, which any later release can restore on any database.

The archive is a zip:

    manifest.json         "format": 1, "release", "created_at", "migrations": [[app, name], ...],
                          and optionally "site" and "database", which tell whose backup it is
    tables/<table>.jsonl  A line of column names, then a line of values for each row
    files/<stored name>   Gold, uploads, samples and packs

Rows are loaded into the schema that the manifest's migrations give, and then migrated.
"""

FORMAT = 1
MANIFEST = "manifest.json"
TABLES = "tables/"
FILES = "files/"
