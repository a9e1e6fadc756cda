from rendler_scheduler.cli.main import main

main()
