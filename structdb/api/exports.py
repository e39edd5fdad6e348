from structdb.api.base import Base


class Exports(Base):
    pass
