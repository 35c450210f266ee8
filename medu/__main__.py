from medu.cli import main

main()
