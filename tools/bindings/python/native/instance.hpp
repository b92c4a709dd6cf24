// Classes of Python's around ours.
#pragma once

#include "tools/bindings/python/native/interpreter.hpp"

#include <array>
#include <memory>

namespace escpipe::python {

/// An object of Python's that owns one of ours.
template <class Content>
struct Instance {
  PyObject head;
  Content* content;

  static Content& of(PyObject* self) { return *reinterpret_cast<Instance*>(self)->content; }

  template <std::unique_ptr<Content> (*Make)(PyObject*)>
  static PyObject* create(PyTypeObject* type, PyObject* arguments, PyObject* /*keywords*/) try {
    std::unique_ptr<Content> content = Make(arguments);
    Object self = owned(PyType_GenericAlloc(type, 0));
    reinterpret_cast<Instance*>(self.get())->content = content.release();
    return self.release();
  } catch (...) {
    translate_exception();
    return nullptr;
  }

  static void destroy(PyObject* self) {
    const Object type(reinterpret_cast<PyObject*>(Py_TYPE(self)));
    delete &of(self);
    PyObject_Free(self);
  }

  template <Object (*Method)(Content&, PyObject*)>
  static PyObject* method(PyObject* self, PyObject* argument) try {
    return Method(of(self), argument).release();
  } catch (...) {
    translate_exception();
    return nullptr;
  }

  template <std::unique_ptr<Content> (*Make)(PyObject*)>
  static void add_class(PyObject* module, const char* name, PyMethodDef* methods) {
    std::array<PyType_Slot, 4> slots{{{Py_tp_new, reinterpret_cast<void*>(create<Make>)},
                                      {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                                      {Py_tp_methods, methods}}};
    PyType_Spec spec{name, sizeof(Instance), 0, Py_TPFLAGS_DEFAULT, slots.data()};
    const Object type = owned(PyType_FromSpec(&spec));
    if (PyModule_AddType(module, reinterpret_cast<PyTypeObject*>(type.get())) < 0) throw Raised();
  }
};

template <class... Targets>
void unpack(PyObject* arguments, const char* format, Targets*... targets) {
  if (!PyArg_ParseTuple(arguments, format, targets...)) throw Raised();
}

}  // namespace escpipe::python
