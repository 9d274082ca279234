from kernscope.cli import main

main()
