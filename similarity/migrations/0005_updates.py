import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def store_chunks_uncompressed(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """PostgreSQL would try to compress each chunk, which takes longer than writing it and gains little."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE similarity_chunk ALTER COLUMN data SET STORAGE EXTERNAL")


class Migration(migrations.Migration):
    dependencies = [("similarity", "0004_checksums_and_sentence_vectors")]

    operations = [
        migrations.AddField(
            model_name="storedspace",
            name="base",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="similarity.storedspace"
            ),
        ),
        migrations.RunPython(store_chunks_uncompressed, migrations.RunPython.noop),
    ]
