from structdb.cli import main

main()
