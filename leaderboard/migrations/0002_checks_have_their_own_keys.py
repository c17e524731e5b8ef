from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="submission",
            name="one_submission_per_request",
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                condition=models.Q(("request_key", ""), _negated=True),
                fields=("created_by", "request_key", "check_only"),
                name="one_submission_per_request",
            ),
        ),
    ]
