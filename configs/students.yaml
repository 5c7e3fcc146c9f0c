# Clustering the rows of a table by their numbers and categories.
corpus:
  path: ../corpora/students.csv
  columns: [sleep_hours, study_hours, grade_average, lives]
models:
  - {backend: kmeans, k: 2..8}
  - {backend: mixture, k: 2..8}
  - {backend: agglomerative, k: 2..8, select: ch}
