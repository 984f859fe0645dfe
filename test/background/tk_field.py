"""A field in a toolkit that knows only core input events. Enter prints its text."""

import tkinter

window = tkinter.Tk()
window.title("Tk field")
field = tkinter.Entry(window)
field.pack()
field.bind("<Return>", lambda _: print(field.get(), flush=True))
window.mainloop()
