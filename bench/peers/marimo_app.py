"""The slider, the query and the sentence of the repaint benchmark, as a marimo notebook."""

import marimo

app = marimo.App()


@app.cell
def _():
    import os

    import duckdb
    import marimo as mo

    db = duckdb.connect()
    db.read_parquet(os.environ["SALES"]).create_view("sales")
    cap = mo.ui.slider(0, 90, value=10, label="Cap")
    cap  # noqa: B018
    return cap, db, mo


@app.cell
def _(cap, db, mo):
    [(saved,)] = db.execute("SELECT sum(greatest(amount - ?, 0)) FROM sales", [cap.value]).fetchall()
    mo.Html(f"<p class='saved'>It saves {saved:,.0f}.</p>")
