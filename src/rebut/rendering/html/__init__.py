"""The one HTML view of a report: for files, notebooks, evaluations and the workbench."""
