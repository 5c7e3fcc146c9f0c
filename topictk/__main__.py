from topictk.cli import main

main()
