from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("history", "0005_entries_by_status"),
    ]

    operations = [
        migrations.AddField(model_name="entry", name="note", field=models.TextField(db_default="", default="")),
        migrations.AddField(
            model_name="filmstate", name="added_note", field=models.TextField(db_default="", default="")
        ),
    ]
