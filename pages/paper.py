"""A short guide to the paper, and a check of its claims."""

from mdcnn.ui import controls, paper_page, shell, show
from mdcnn.views import paper

page = shell.context()

show.lead(paper.lead(page.settings))
show.notes(paper.example(page.settings)[1])
paper_page.example()

for title, fill in {
    "Convolution and downsampling, as matrices": paper_page.matrices,
    "Lemma 11: a weighted sum from short filters": paper_page.lemma_11,
    "Lemma 14: a curve from straight pieces": paper_page.lemma_14,
    "Lemma 16: one bend a layer": paper_page.lemma_16,
    "The two theorems: how deep for an accuracy?": paper_page.theorems,
    "The paper's claims, checked": paper_page.claims,
}.items():
    if (box := controls.fold(title)).open:
        with box, shell.input_errors():
            fill(page.problem)

show.caption(paper.PROVENANCE)
