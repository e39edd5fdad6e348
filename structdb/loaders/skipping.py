"""Names that are evidently not input, so that a folder or archive can be loaded as it is."""

from pathlib import PurePosixPath

DATABASE = "a database"
_SUFFIXES = {
    DATABASE: "duckdb ddb db wal sqlite sqlite3",
    "an image": "png jpg jpeg gif tif tiff bmp webp svg ico eps",
    "sound or video": "mp3 wav mp4 mov avi mpg mpeg webm",
    "a font": "woff woff2 ttf otf eot",
    "a data table": "xls xlsx ods npy npz pkl",
    "a data table, which is loaded only if you name the file": "csv tsv parquet",
    "a program or its settings": "css js py pyc ipynb sh bat exe dll so toml yml yaml ini cfg dtd xsd xsl",
    "a temporary file": "part crdownload download tmp bak swp lock log",
}
_BY_SUFFIX = {f".{suffix}": what for what, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# "Save page as" puts a page's images and frames in NAME_files, in the browser's own language.
_PAGE_FOLDERS = (
    *("_files", ".files", "-Dateien", "_fichiers", "_archivos", "_bestanden", "_pliki", "_file", "-filer"),
    *("_ficheiros", "_arquivos", "_soubory", "_tiedostot", "_elemei", "_datoteke", "_failai", "_fails"),
)


def file_reason(name: str) -> str | None:
    """Why a file of this name is skipped, if it is."""
    if name.startswith((".", "~$")) or name.lower() == "thumbs.db":
        return "a hidden file"
    if name.endswith("~"):
        return "a temporary file"
    return _BY_SUFFIX.get(PurePosixPath(name).suffix.lower())


def folder_reason(name: str, siblings: set[str]) -> str | None:
    """Why a folder is skipped, given the names beside it."""
    if name.startswith(".") or name in ("__MACOSX", "__pycache__"):
        return "a hidden folder"
    if name.endswith(".duckdb.tmp"):
        return DATABASE
    for ending in _PAGE_FOLDERS:
        page = name.removesuffix(ending)
        # Without its page, "xml_files" is an ordinary folder.
        if page != name and not siblings.isdisjoint(f"{page}.{end}" for end in ("html", "htm", "xhtml")):
            return "the files of a saved web page"
    return None
