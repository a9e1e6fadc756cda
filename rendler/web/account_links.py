"""Telling by their words which links lead to a login, and which a login must not follow."""

import re
from urllib.parse import unquote

from rendler.web import urls

LOG_OUT = r"(log|sign)[-_ ]?(out|off)|abmelden|ausloggen|d[eé]connexion|cerrar[-_ ]sesi[oó]n"
LOG_IN = (
    r"log[- ]?[io]n|sign[- ]?[io]n|anmelden|anmeldung|einloggen|connexion|se connecter"
    r"|(connectez|identifiez)[- ]vous|inici(ar|a|e|o de) sesi[oó]n|acceder|acceso|accedi|entrar"
    r"|iniciar sess[aã]o|fazer login|inloggen|aanmelden|zaloguj( si[eę])?|logowanie|logga in"
    r"|giri[sş] yap|вход|войти|войдите|ログイン|サインイン|登录|登入|로그인|تسجيل الدخول"
)
ACCOUNT = r"(my ?|mein |mon |mi )?(accounts?|profile|konto|compte|cuenta)"
_LOGS_IN = re.compile(rf"(?i)\b({LOG_IN}|{ACCOUNT})\b")
_LOGS_OUT = re.compile(rf"\b({LOG_OUT})\b")
_HARM = r"delete|destroy|remove|purge|trash|unsubscribe|revoke|deactivate|disconnect|löschen"
_HARMS = re.compile(rf"\b({_HARM})\b")
# For a button that --explore is not to press, in the syntax of JavaScript.
HARMFUL_BUTTON = (
    rf"(?<!\p{{L}})({LOG_OUT}|{_HARM}|erase|wipe|discard|reset|clear|cancel|terminate|disable|ban"
    r"|close (my |your |the )?account|pay|buy|purchase|check ?out|place order|publish|send|submit"
    r"|entfernen|kündigen|kaufen|supprimer|effacer|résilier|acheter|eliminar|borrar|comprar|excluir"
    r"|apagar|elimina|cancella|verwijder(en)?|usuń|удалить|выйти)(?!\p{L})|削除|删除|刪除|삭제|حذف"
)
# Nor does it guess that one of these discloses something.
ACTING_BUTTON = (
    r"(?<!\p{L})(save|add|create|update|apply|confirm|accept|agree|allow|reject|decline|approve|yes|no|ok"
    r"|like|follow|vote|join|subscribe|invite|order|book|donate|start|stop|restart|run|deploy|install"
    r"|enable|sync|import|export|upload|download|copy|print|play|pause|close|dismiss|next|prev(ious)?"
    r"|back|top|skip|refresh|reload|retry|undo|archive|block|mark|merge)(?!\p{L})"
)
_LOGIN_URL = re.compile(
    r"(?i)[/.]((wp-)?log[-_]?[io]n|sign[-_]?in|sso|authorize|saml2?)([/.?#;]|$)"
)
_MOST_WORDS = 3  # More make the title of an article, and not a command.


def is_command_to_harm(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    phrase = " ".join(words)
    return len(words) <= _MOST_WORDS and bool(_LOGS_OUT.search(phrase) or _HARMS.search(phrase))


def is_label_of_login(text: str) -> bool:
    return len(text.split()) <= _MOST_WORDS + 1 and bool(_LOGS_IN.search(text))


def looks_destructive(url: str) -> bool:
    return any(is_command_to_harm(unquote(x)) for x in re.split(r"[/?&=#;.]", urls.path(url)))


def looks_like_login(url: str) -> bool:
    return _LOGIN_URL.search(url.partition("?")[0]) is not None
