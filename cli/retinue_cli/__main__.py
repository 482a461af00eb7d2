from retinue_cli.main import retinue

retinue(prog_name="retinue")
