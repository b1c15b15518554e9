from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("profiles", "0005_age_limit_and_saved_in_offers"),
    ]

    operations = [
        migrations.AddField(
            model_name="offer",
            name="shows_filters",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
