from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0003_runs_know_their_readings"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="logentry",
            options={"ordering": ["-id"], "verbose_name_plural": "log entries"},
        ),
    ]
