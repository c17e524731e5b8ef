from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0004_log_entries_can_be_counted"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="forerunners",
            field=models.JSONField(blank=True, default=dict),
        ),
    ]
