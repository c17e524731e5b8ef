from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0002_checks_have_their_own_keys"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="expected_as",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="run",
            name="found_as",
            field=models.CharField(blank=True, max_length=10),
        ),
    ]
