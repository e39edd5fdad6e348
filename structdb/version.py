__version__ = "0.1.0"
# The newest revision in migrations/.
SCHEMA_REVISION = "0001"
# Raise it with any change to sentences, tokens, stems or stop words.
PIPELINE_VERSION = 1
