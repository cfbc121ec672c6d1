from sunkcost.cli.main import main

main()
