"""What Quarto or rmarkdown would run of a document: its text, options, folder and environment."""
