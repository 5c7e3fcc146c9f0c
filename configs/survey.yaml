# The tutorial's experiment: open answers to a survey, compared by area.
corpus:
  path: ../corpora/survey.csv
  text: answer
  groups: [area]
text:
  stem: true
models:
  - backend: kmeans
    k: 2..10
  - backend: lda
    k: 2..10
