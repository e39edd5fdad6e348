from structdb.store.engines.duck import DuckConnection


def test_work_that_outgrows_memory_spills_beside_the_store(tmp_path):
    db = DuckConnection(tmp_path / "store.duckdb", write=True, wait=0)
    try:
        db.rows("SET memory_limit = '8MB'")
        db.rows("CREATE TEMPORARY TABLE large AS SELECT hash(range) FROM range(2000000)")
        assert db.value("SELECT count(*) FROM large") == 2_000_000
        assert any((tmp_path / "store.duckdb.tmp").iterdir())
    finally:
        db.close()
    assert [path.name for path in tmp_path.iterdir()] == ["store.duckdb"]
