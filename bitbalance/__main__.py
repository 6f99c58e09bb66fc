from bitbalance.cli import main

main(prog_name="bitbalance")
