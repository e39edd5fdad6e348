__version__ = "0.2.0.dev0"
# The newest revision in migrations/.
SCHEMA_REVISION = "0004"
# Raise it with any change to sentences, tokens, stems or stop words.
PIPELINE_VERSION = 1
# Raise one when its rows in store/documents/derived.py change: `upgrade` then fills its tables again.
DERIVATION_VERSIONS = {"fingerprints": 1, "law readers": 1}
