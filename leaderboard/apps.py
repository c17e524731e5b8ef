from django.apps import AppConfig
from django.db.models.signals import post_migrate


class LeaderboardConfig(AppConfig):
    name = "leaderboard"
    verbose_name = "Polyboard"

    def ready(self) -> None:
        # Models can be imported only once the apps are loaded.
        from leaderboard.domain.organising.benchmarks import install_built_ins

        post_migrate.connect(install_built_ins, sender=self)
