// What counts as the text of an object, and copies of objects with some properties changed.
namespace Escpipe
{
    using System;
    using System.Collections;
    using System.Collections.Specialized;
    using System.Management.Automation;

    /// An object that cannot be converted as it was asked.
    sealed class RejectedObjectException : ArgumentException
    {
        public readonly string Id;

        public RejectedObjectException(string id, string message) : base(message) { Id = id; }
    }

    static class Values
    {
        public static object Unwrapped(object value)
        {
            return value is PSObject ? ((PSObject)value).BaseObject : value;
        }

        /// Null unless it is a collection.
        public static IEnumerable Items(object value)
        {
            // PowerShell's own conversions take longer than the filter.
            return Unwrapped(value) is string ? null : LanguagePrimitives.GetEnumerable(value);
        }

        public static string Text(object value)
        {
            object plain = Unwrapped(value);
            if (plain is string) return (string)plain;
            // A Uri's own string has some of its escapes decoded already.
            if (plain is Uri) return ((Uri)plain).OriginalString;
            Type type = plain.GetType();
            if (!(plain is PSCustomObject) && Items(value) == null)
            {
                string text = LanguagePrimitives.ConvertTo<string>(value);
                if (text != type.ToString()) return text;
            }
            throw new RejectedObjectException(
                "NotText", "a " + type.Name + " is not text; to convert some of its properties, name them with -Property");
        }

        /// A dictionary gives a dictionary, and any other object a custom one, as Select-Object does.
        public static object CopyWith(object source, string[] names, Func<object, object> convert)
        {
            var entries = Unwrapped(source) as IDictionary;
            if (entries != null) return CopyEntries(entries, names, convert);
            return CopyObject(PSObject.AsPSObject(source), names, convert);
        }

        static PSObject CopyObject(PSObject source, string[] names, Func<object, object> convert)
        {
            var copy = new PSObject();
            foreach (PSPropertyInfo property in source.Properties)
            {
                if (property.IsGettable) copy.Properties.Add(new PSNoteProperty(property.Name, ValueOrNull(property)), true);
            }
            if (source.BaseObject is PSCustomObject)
            {
                copy.TypeNames.Clear();
                foreach (string name in source.TypeNames) copy.TypeNames.Add(name);
            }
            foreach (string name in names)
            {
                if (copy.Properties[name] == null) throw Missing(name);
                copy.Properties[name].Value = convert(ValueOrNull(source.Properties[name]));
            }
            return copy;
        }

        static IDictionary CopyEntries(IDictionary source, string[] names, Func<object, object> convert)
        {
            IDictionary copy = source is Hashtable ? (Hashtable)((Hashtable)source).Clone() : null;
            if (copy == null)
            {
                copy = new OrderedDictionary(source is OrderedDictionary ? StringComparer.OrdinalIgnoreCase : null);
                foreach (object key in source.Keys) copy[key] = source[key];
            }
            foreach (string name in names)
            {
                if (!source.Contains(name)) throw Missing(name);
                copy[name] = convert(source[name]);
            }
            return copy;
        }

        static RejectedObjectException Missing(string name)
        {
            return new RejectedObjectException("PropertyNotFound", "the object has no property '" + name + "'");
        }

        /// Such as the exit code of a process that still runs.
        static object ValueOrNull(PSPropertyInfo property)
        {
            try
            {
                return property.Value;
            }
            catch (GetValueException)
            {
                return null;
            }
        }
    }
}
