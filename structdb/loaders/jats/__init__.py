"""JATS XML, as PLOS, PubMed Central, eLife and bioRxiv publish it."""
