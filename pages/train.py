"""Watch a network learn."""

import streamlit as st

from mdcnn.ui import controls, shell, show, train_controls, train_desk, train_page
from mdcnn.views import train

page = shell.context()
constructed = page.constructed()
assert page.problem is not None
desk, is_function = train_page.desk(), page.problem.dataset is None
setup = train_desk.setup_of(page.settings, page.problem, constructed)

train_page.hold_place()
with st.container(horizontal=True, vertical_alignment="bottom"):
    buttons = st.container(horizontal=True, width="content")
    train_controls.network()

trainee = None
with st.container(), shell.input_errors():  # a network may be too large to train
    with st.spinner("Preparing the network. The first launch compiles the trainer."):
        trainee = desk.trainee(setup)
    with buttons:
        train_controls.buttons(desk, trainee)
    show.notes([*page.notes, *train.about_constructed(constructed)])
    train_page.set_aside(trainee)
    train_page.run(trainee, constructed)
    page.shown = desk.result if trainee is desk.kept else None
if trainee is None:
    train_page.set_aside(None)

if (box := controls.fold("Method, samples and noise" if is_function else "Method and seed")).open:
    with box:
        train_controls.more(page.problem)

if (box := controls.fold("Race: MDCNN, DCNN and FNN")).open:
    with box, shell.input_errors():
        train_page.race(setup, constructed)

if is_function and (box := controls.fold("Test error against samples")).open:
    with box, shell.input_errors():
        train_page.samples(setup, constructed)
