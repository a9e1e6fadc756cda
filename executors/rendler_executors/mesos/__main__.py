from rendler_executors.mesos.main import main

main()
