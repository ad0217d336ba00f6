"""The person's and the team's data: files, databases and documents, and the queries over them."""
