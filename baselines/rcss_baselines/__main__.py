from rcss_baselines.cli import main

main()
