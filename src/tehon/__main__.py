from tehon.cli.main import main

main()
